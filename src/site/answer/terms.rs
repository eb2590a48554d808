//! Every term of the estimate, in the order that it is worked out in.

use tokenpace::answer::SetupAnswer;
use tokenpace::estimate::{Step, Topic};
use web_sys::Node;

use crate::markup::{div, span, tag, text};
use crate::state::app;
use crate::widgets::{Part, painted};

const TOPICS: [(Topic, &str, &str); 4] = [
    (Topic::Reading, "Prefill", "phase is-prefill"),
    (Topic::Writing, "Decode", "phase is-decode"),
    (Topic::Waiting, "The wait", "phase"),
    (Topic::Memory, "Memory", "phase"),
];

pub fn terms() -> Part {
    painted(|| {
        let all = app().later(SetupAnswer::working);
        let topic = |(topic, title, class)| {
            let own = all.iter().filter(|step| step.topic == topic);
            let terms = own.flat_map(|step| step.detail.iter().chain([step])).map(term);
            tag("div", class, [tag("h3", "", [text(title)])].into_iter().chain(terms))
        };
        div("phases terms", TOPICS.map(topic).into())
    })
}

fn term(term: &Step) -> Node {
    let sum = vec![
        span("", &term.numbers),
        tag("span", "equals", [text(" = "), span("result", &term.result)]),
    ];
    div("term", vec![span("name", &term.name), span("why", &term.formula), div("sum", sum)])
}
