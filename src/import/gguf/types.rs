//! ggml's tensor types and llama.cpp's labels for whole files, which are numbered differently.

pub const MXFP4: u32 = 39;

/// Each tensor type's id, weights a block, bytes a block, and the nearest quant.
const TENSOR_TYPES: [(u32, u16, u16, &str); 36] = [
    (0, 1, 4, "f32"),
    (1, 1, 2, "f16"),
    (2, 32, 18, "q4_0"),
    (3, 32, 20, "q4_1"),
    (6, 32, 22, "q5_0"),
    (7, 32, 24, "q5_1"),
    (8, 32, 34, "q8_0"),
    (9, 32, 36, "q8_0"),
    (10, 256, 84, "q2_k"),
    (11, 256, 110, "q3_k_m"),
    (12, 256, 144, "q4_k_m"),
    (13, 256, 176, "q5_k_m"),
    (14, 256, 210, "q6_k"),
    (15, 256, 292, "q8_0"),
    (16, 256, 66, "iq2_xxs"),
    (17, 256, 74, "iq2_xs"),
    (18, 256, 98, "iq3_xxs"),
    (19, 256, 50, "iq1_s"),
    (20, 32, 18, "iq4_nl"),
    (21, 256, 110, "iq3_s"),
    (22, 256, 82, "iq2_m"),
    (23, 256, 136, "iq4_xs"),
    (24, 1, 1, "q8_0"),
    (25, 1, 2, "f16"),
    (26, 1, 4, "f32"),
    (27, 1, 8, "f32"),
    (28, 1, 8, "f32"),
    (29, 256, 56, "iq1_m"),
    (30, 1, 2, "bf16"),
    (34, 256, 54, "iq1_s"),
    (35, 256, 66, "iq2_xxs"),
    (MXFP4, 32, 17, "mxfp4"),
    (40, 64, 36, "nvfp4"),
    (41, 128, 18, "iq1_s"),
    (42, 64, 18, "iq2_xs"),
    (43, 1, 1, "q8_0"),
];

/// The quant of each `general.file_type`, from 0 on. Retired numbers are empty.
#[rustfmt::skip]
const FILE_TYPES: [&str; 40] = [
    "f32", "f16", "q4_0", "q4_1", "", "", "", "q8_0", "q5_0", "q5_1",
    "q2_k", "q3_k_s", "q3_k_m", "q3_k_l", "q4_k_s", "q4_k_m", "q5_k_s", "q5_k_m", "q6_k", "iq2_xxs",
    "iq2_xs", "q2_k_s", "iq3_xs", "iq3_xxs", "iq1_s", "iq4_nl", "iq3_s", "iq3_m", "iq2_s", "iq2_m",
    "iq4_xs", "iq1_m", "bf16", "", "", "", "", "", "mxfp4", "nvfp4",
];

pub fn bytes(type_id: u32, params: f64) -> Option<f64> {
    let (_, block, bytes, _) = TENSOR_TYPES.iter().find(|(id, ..)| *id == type_id)?;
    Some((params / f64::from(*block)).ceil() * f64::from(*bytes))
}

pub fn quant_of_file(file_type: f64) -> Option<&'static str> {
    FILE_TYPES.get(file_type as usize).copied().filter(|quant| !quant.is_empty())
}

/// The quant of a tensor type or, for a type that is unknown, the quant nearest in bits.
pub fn quant_of_tensors(type_id: u32, bits: f64) -> &'static str {
    let distance = |&(id, block, bytes, _): &(u32, u16, u16, &str)| {
        if id == type_id { -1.0 } else { (8.0 * f64::from(bytes) / f64::from(block) - bits).abs() }
    };
    let nearest = TENSOR_TYPES.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.map_or("f16", |(.., quant)| quant)
}
