//! A drawing that is on the page, as a file or on the clipboard.

use js_sys::{Array, Object, Promise, Reflect};
use leptos::prelude::{document, window};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{
    CanvasRenderingContext2d, Element, HtmlCanvasElement, HtmlImageElement, Node, XmlSerializer,
};

/// A PNG has this many pixels to each of the drawing's, for sharp screens.
const SCALE: f64 = 2.0;

#[wasm_bindgen]
extern "C" {
    type ClipboardItem;

    #[wasm_bindgen(catch, constructor)]
    fn new(by_type: &Object) -> Result<ClipboardItem, JsValue>;

    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = write)]
    fn write_clipboard(items: &Array) -> Result<Promise, JsValue>;
}

#[derive(Clone)]
pub struct Picture {
    pub svg: Node,
    pub size: (f64, f64),
    /// What its file is named for.
    pub title: String,
}

impl Picture {
    pub fn svg_url(&self) -> Result<String, JsValue> {
        fix_colours(self.svg.unchecked_ref())?;
        let text = XmlSerializer::new()?.serialize_to_string(&self.svg)?;
        // A name may hold these two, which XML has no way to write.
        let text = text.replace(['\u{fffe}', '\u{ffff}'], "");
        Ok(crate::browser::data_url("image/svg+xml", &text))
    }

    pub async fn png_url(&self) -> Result<String, JsValue> {
        self.painted().await?.to_data_url()
    }

    /// Safari allows a write only during the click, so the clipboard is handed a promise.
    pub async fn copy(&self) -> Result<JsValue, JsValue> {
        let picture = self.clone();
        let png = future_to_promise(async move {
            let canvas = picture.painted().await?;
            let mut encode = |resolve, reject: js_sys::Function| {
                if let Err(error) = canvas.to_blob(&resolve) {
                    let _ = reject.call1(&JsValue::NULL, &error);
                }
            };
            JsFuture::from(Promise::new(&mut encode)).await
        });
        let by_type = Object::new();
        Reflect::set(&by_type, &"image/png".into(), &png)?;
        JsFuture::from(write_clipboard(&Array::of1(&ClipboardItem::new(&by_type)?.into()))?).await
    }

    async fn painted(&self) -> Result<HtmlCanvasElement, JsValue> {
        let image: HtmlImageElement = document().create_element("img")?.unchecked_into();
        image.set_src(&self.svg_url()?);
        JsFuture::from(image.decode()).await?;
        let (canvas, pen) = canvas()?;
        let (width, height) = (self.size.0 * SCALE, self.size.1 * SCALE);
        canvas.set_width(width as u32);
        canvas.set_height(height as u32);
        pen.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width, height)?;
        Ok(canvas)
    }
}

pub fn canvas() -> Result<(HtmlCanvasElement, CanvasRenderingContext2d), JsValue> {
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    let pen = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    Ok((canvas, pen))
}

/// A file has no style sheet, so each of the sheet's colours becomes the one that it shows as.
fn fix_colours(element: &Element) -> Result<(), JsValue> {
    let style = window().get_computed_style(element)?.ok_or(JsValue::NULL)?;
    for paint in ["fill", "stroke"] {
        if element.get_attribute(paint).is_some() {
            element.set_attribute(paint, &style.get_property_value(paint)?)?;
        }
    }
    std::iter::successors(element.first_element_child(), Element::next_element_sibling)
        .try_for_each(|child| fix_colours(&child))
}
