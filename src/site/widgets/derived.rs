//! A value that follows the signals that it reads, and wakes its readers only when it differs.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use leptos::prelude::*;

/// A `Memo` whose type is erased inside, so that the browser loads its code once for all types.
pub struct Derived<T>(Memo<Erased>, PhantomData<T>);

#[derive(Clone)]
struct Erased {
    value: Arc<dyn Any + Send + Sync>,
    equals: fn(&dyn Any, &dyn Any) -> bool,
}

impl<T: PartialEq + Send + Sync + 'static> Derived<T> {
    pub fn new(derive: impl Fn() -> T + Send + Sync + 'static) -> Self {
        let equals = |a: &dyn Any, b: &dyn Any| a.downcast_ref::<T>() == b.downcast_ref();
        Self(memo(Box::new(move || Erased { value: Arc::new(derive()), equals })), PhantomData)
    }

    pub fn get(self) -> Arc<T> {
        self.0.get().value.downcast().unwrap_or_else(|_| unreachable!("`new` stored this type"))
    }
}

fn memo(derive: Box<dyn Fn() -> Erased + Send + Sync>) -> Memo<Erased> {
    Memo::new(move |_| derive())
}

impl PartialEq for Erased {
    fn eq(&self, other: &Self) -> bool {
        (self.equals)(&*self.value, &*other.value)
    }
}

impl<T> Clone for Derived<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Derived<T> {}
