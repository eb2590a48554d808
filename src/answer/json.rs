//! The figures of one setup, under the names that `--json` and the page's hooks give them.

use serde::Serialize;

use crate::estimate::{Estimate, Phase, Room};
use crate::setup::Setup;

/// These names are a public interface: add to them, and never change one.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Figures {
    pub decode_tok_s: Option<f64>,
    pub decode_total_tok_s: Option<f64>,
    pub ceiling_tok_s: Option<f64>,
    pub prefill_tok_s: Option<f64>,
    pub decode_range: Option<[f64; 2]>,
    pub prefill_range: Option<[f64; 2]>,
    pub ttft_s: Option<f64>,
    pub cold_ttft_s: Option<f64>,
    pub first_answer_s: Option<f64>,
    pub reply_s: Option<f64>,
    pub total_s: Option<f64>,
    pub total_params: Option<f64>,
    pub active_params: Option<f64>,
    pub weights_bytes: Option<f64>,
    pub kv_bytes: Option<f64>,
    pub state_bytes: Option<f64>,
    pub memory_bytes: Option<f64>,
    pub fits: Option<bool>,
    pub max_context: Option<f64>,
    pub max_batch: Option<f64>,
}

impl Figures {
    pub fn new(setup: &Setup, estimate: &Estimate) -> Self {
        let (model, work, room) = (setup.model.as_ref(), &setup.work, Room::new(setup));
        let decode = estimate.writing.map(|phase| phase.speed.0);
        let chats = if work.rate.is_some() {
            estimate.load.chats.ceil() * setup.replicas()
        } else {
            work.batch
        };
        let range = |phase: Phase| [phase.low.0, phase.high.0];
        Self {
            decode_tok_s: decode,
            decode_total_tok_s: estimate.together(setup).map(|speed| speed.0),
            ceiling_tok_s: estimate.ceiling.map(|speed| speed.0),
            prefill_tok_s: estimate.reading.map(|phase| phase.speed.0),
            decode_range: estimate.writing.map(range),
            prefill_range: estimate.reading.map(range),
            ttft_s: estimate.first_token.map(|time| time.0),
            cold_ttft_s: estimate.cold_start(setup).map(|time| time.0),
            first_answer_s: estimate.first_answer().map(|time| time.0),
            reply_s: estimate.reply.map(|time| time.0),
            total_s: estimate.total.map(|time| time.0),
            total_params: model.map(|model| model.shape.params.round()),
            active_params: model.map(|model| model.shape.active().round()),
            weights_bytes: model.map(|model| model.weights().0.round()),
            kv_bytes: model.map(|model| (model.kv(work.end()) * chats).0.round()),
            state_bytes: model.map(|model| (model.state() * chats).0.round()),
            memory_bytes: estimate
                .memory
                .as_ref()
                .map(|memory| (memory.allocated() * setup.replicas()).0.round()),
            fits: estimate.fits(),
            max_context: room.and_then(|room| room.context),
            max_batch: room.and_then(|room| room.chats),
        }
    }
}
