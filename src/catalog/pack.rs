//! A compact form for the data that the browser loads.
//!
//! postcard spends eight bytes on every number, and its derived readers are large. Here a number is
//! its decimal digits, and the words lie apart from the numbers, where gzip finds their likenesses.

#![allow(dead_code, reason = "build.rs packs, and the library unpacks")]

/// The words, and the numbers.
pub type Packed<'a> = (&'a str, &'a [u8]);

#[derive(Default)]
pub struct Writer {
    pub words: String,
    pub numbers: Vec<u8>,
}

pub struct Reader<'a> {
    words: std::str::Split<'a, char>,
    numbers: std::slice::Iter<'a, u8>,
}

impl<'a> Reader<'a> {
    pub fn new((words, numbers): Packed<'a>) -> Self {
        Self { words: words.split('\n'), numbers: numbers.iter() }
    }
}

/// Writes a field down, or fills it in. One list of fields so serves both ways.
pub trait Stage {
    fn visit<T: Pack>(&mut self, field: &mut T);
}

impl Stage for Writer {
    fn visit<T: Pack>(&mut self, field: &mut T) {
        field.pack(self);
    }
}

impl Stage for Reader<'_> {
    fn visit<T: Pack>(&mut self, field: &mut T) {
        *field = T::unpack(self);
    }
}

pub trait Pack {
    fn pack(&self, out: &mut Writer);
    fn unpack(from: &mut Reader) -> Self;
}

/// Lists the fields that are packed and then, with their blanks, those that a later stage fills in.
macro_rules! fields {
    ($($type:ident: $($field:ident)* $(, $later:ident = $blank:expr)*;)*) => {$(
        impl Pack for $type {
            fn pack(&self, out: &mut Writer) {
                $(self.$field.pack(out);)*
            }

            fn unpack(from: &mut Reader) -> Self {
                Self { $($field: Pack::unpack(from),)* $($later: $blank,)* }
            }
        }
    )*};
}

pub(crate) use fields;

macro_rules! variants {
    ($($type:ident: $($variant:ident)*;)*) => {$(
        impl Pack for $type {
            fn pack(&self, out: &mut Writer) {
                let place = [$(Self::$variant),*].iter().position(|variant| variant == self);
                (place.expect("every variant is listed") as u64).pack(out);
            }

            fn unpack(from: &mut Reader) -> Self {
                [$(Self::$variant),*][u64::unpack(from) as usize]
            }
        }
    )*};
}

pub(crate) use variants;

/// Seven bits a byte, the lowest first.
impl Pack for u64 {
    fn pack(&self, out: &mut Writer) {
        let rest = self >> 7;
        out.numbers.push((self & 0x7f) as u8 | if rest > 0 { 0x80 } else { 0 });
        if rest > 0 {
            rest.pack(out);
        }
    }

    fn unpack(from: &mut Reader) -> Self {
        let byte = Self::from(from.numbers.next().copied().unwrap_or_default());
        if byte < 0x80 { byte } else { byte & 0x7f | Self::unpack(from) << 7 }
    }
}

const SCALES: [f64; 5] = [1.0, 10.0, 100.0, 1e3, 1e4];
const SCALE_COUNT: u64 = SCALES.len() as u64;

/// Its digits, and the place of their point.
impl Pack for f64 {
    fn pack(&self, out: &mut Writer) {
        let place = SCALES.iter().position(|scale| (self * scale).round() / scale == *self);
        let place = place.expect("a figure in data/ has at most four decimals");
        ((self * SCALES[place]).round() as u64 * SCALE_COUNT + place as u64).pack(out);
    }

    fn unpack(from: &mut Reader) -> Self {
        let packed = u64::unpack(from);
        (packed / SCALE_COUNT) as Self / SCALES[(packed % SCALE_COUNT) as usize]
    }
}

impl Pack for bool {
    fn pack(&self, out: &mut Writer) {
        u64::from(*self).pack(out);
    }

    fn unpack(from: &mut Reader) -> Self {
        u64::unpack(from) == 1
    }
}

impl Pack for String {
    fn pack(&self, out: &mut Writer) {
        out.words.extend([self, "\n"]);
    }

    fn unpack(from: &mut Reader) -> Self {
        from.words.next().unwrap_or_default().into()
    }
}

impl Pack for [f64; 2] {
    fn pack(&self, out: &mut Writer) {
        self[0].pack(out);
        self[1].pack(out);
    }

    fn unpack(from: &mut Reader) -> Self {
        [f64::unpack(from), f64::unpack(from)]
    }
}

impl<T: Pack> Pack for Option<T> {
    fn pack(&self, out: &mut Writer) {
        self.is_some().pack(out);
        if let Some(value) = self {
            value.pack(out);
        }
    }

    fn unpack(from: &mut Reader) -> Self {
        bool::unpack(from).then(|| T::unpack(from))
    }
}

impl<T: Pack> Pack for Vec<T> {
    fn pack(&self, out: &mut Writer) {
        (self.len() as u64).pack(out);
        for item in self {
            item.pack(out);
        }
    }

    fn unpack(from: &mut Reader) -> Self {
        (0..u64::unpack(from)).map(|_| T::unpack(from)).collect()
    }
}

impl<T: Pack> Pack for (String, T) {
    fn pack(&self, out: &mut Writer) {
        self.0.pack(out);
        self.1.pack(out);
    }

    fn unpack(from: &mut Reader) -> Self {
        (Pack::unpack(from), Pack::unpack(from))
    }
}
