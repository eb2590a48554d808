//! A piece of the page, whatever it is made of.

use leptos::prelude::*;

/// An `AnyView` behind one pointer. The page is built from hundreds of these, and moving a bare
/// `AnyView` around takes a dozen instructions each time.
pub struct Part(Box<AnyView>);

pub trait IntoPart {
    fn into_part(self) -> Part;
}

impl<V: IntoAny> IntoPart for V {
    fn into_part(self) -> Part {
        Part(Box::new(self.into_any()))
    }
}

impl IntoRender for Part {
    type Output = AnyView;

    fn into_render(self) -> AnyView {
        *self.0
    }
}
