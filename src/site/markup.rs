//! Plain elements, which need no Leptos and cost few bytes. Text is always a text node.

use leptos::prelude::document;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{HtmlElement, Node};

pub fn tag(name: &str, class: &str, children: impl IntoIterator<Item = Node>) -> Node {
    fn filled(name: &str, class: &str, children: Vec<Node>) -> Node {
        let element = granted(document().create_element(name));
        element.set_class_name(class);
        for child in children {
            granted(element.append_child(&child));
        }
        element.into()
    }
    filled(name, class, children.into_iter().collect())
}

pub fn text(text: &str) -> Node {
    document().create_text_node(text).into()
}

pub fn div(class: &str, children: Vec<Node>) -> Node {
    tag("div", class, children)
}

pub fn span(class: &str, words: &str) -> Node {
    tag("span", class, [text(words)])
}

pub fn with(node: Node, attribute: &str, value: &str) -> Node {
    granted(node.unchecked_ref::<HtmlElement>().set_attribute(attribute, value));
    node
}

/// A bar of parts, each with its class and its share of the bar's length.
pub fn bar(parts: &[(&str, f64)]) -> Node {
    let part = |&(class, share): &(&str, f64)| {
        let part = span(class, "");
        // Setting a property is allowed where a strict Content-Security-Policy forbids the attribute.
        let style = part.unchecked_ref::<HtmlElement>().style();
        granted(style.set_property("width", &format!("{}%", share * 100.0)));
        part
    };
    div("bar", parts.iter().filter(|(_, share)| *share > 0.0).map(part).collect())
}

/// An entry in a bar's legend.
pub fn key(class: &str, words: &str) -> Node {
    div("key", vec![span(class, ""), span("", words)])
}

/// A panic, unlike a thrown error, gets the visitor a message that keeps the link.
pub fn granted<T>(asked: Result<T, JsValue>) -> T {
    asked.unwrap_or_else(|_| panic!("the browser refused an element"))
}
