//! A canvas that stays sharp, and is drawn at most once a frame.

use std::cell::Cell;
use std::rc::Rc;

use leptos::html::Canvas;
use leptos::prelude::*;
use web_sys::ResizeObserver;

use super::plot::{Axes, Plot};
use crate::browser;
use crate::widgets::{IntoPart, Part, button, effect};

#[derive(Clone, Copy)]
pub struct Surface {
    canvas: NodeRef<Canvas>,
    description: &'static str,
}

/// A change wakes the drawing effect twice: once to ask for a frame, and once in that frame to draw.
#[derive(Clone, Copy)]
enum Turn {
    Idle,
    Waiting,
    Drawing,
}

impl Surface {
    /// `draw` runs again when a signal that it read changes, and when the size or the theme does.
    pub fn new(description: &'static str, draw: Rc<dyn Fn(&mut Plot)>) -> Self {
        let surface = Self { canvas: NodeRef::new(), description };
        let (wake, turn) = (RwSignal::new(0_usize), Rc::new(Cell::new(Turn::Idle)));
        let nudge = move || _ = wake.try_update(|count| *count += 1);
        effect(move || {
            wake.track();
            match turn.replace(Turn::Waiting) {
                Turn::Idle => {
                    let turn = Rc::clone(&turn);
                    request_animation_frame(move || {
                        turn.set(Turn::Drawing);
                        nudge();
                    });
                }
                Turn::Waiting => {}
                Turn::Drawing => {
                    turn.set(Turn::Idle);
                    if let Some(mut plot) =
                        surface.canvas.get().and_then(|canvas| Plot::on(&canvas))
                    {
                        draw(&mut plot);
                    }
                }
            }
        });
        let redraw = browser::callback(move |_| nudge());
        effect(move || _ = surface.watch(&redraw));
        surface
    }

    pub fn view(self) -> Part {
        view! { <canvas node_ref=self.canvas role="img" aria-label=self.description></canvas> }
            .into_part()
    }

    pub fn save_button(self, title: impl Fn() -> &'static str + 'static) -> Part {
        button("quiet", "Save as PNG", move || {
            if let Some(Ok(url)) = self.canvas.get().map(|canvas| canvas.to_data_url()) {
                browser::download(&browser::file_name(title(), "png"), &url);
            }
        })
    }

    /// The value on the x axis under this offset from the canvas's left edge.
    pub fn x_at(self, offset: f64, axes: &Axes) -> f64 {
        axes.x_at(offset, self.canvas.get().map_or(1.0, |canvas| f64::from(canvas.client_width())))
    }

    fn watch(self, redraw: &js_sys::Function) -> Option<()> {
        let resizes = ResizeObserver::new(redraw).ok()?;
        resizes.observe(self.canvas.get()?.as_ref());
        let scheme = window().match_media("(prefers-color-scheme: dark)").ok()??;
        scheme.set_onchange(Some(redraw));
        let watchers = StoredValue::new_local((resizes, scheme));
        on_cleanup(move || {
            watchers.try_with_value(|(resizes, scheme)| {
                resizes.disconnect();
                scheme.set_onchange(None);
            });
        });
        Some(())
    }
}
