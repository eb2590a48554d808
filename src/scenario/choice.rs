//! The keys whose value is one of a few, as enums.

use super::kind::Choices;
use super::{Key, Settings, Value};

/// An enum that is the value of a key.
pub trait Choice: Copy + 'static {
    const KEY: Key;
    const ALL: &'static [Self];

    /// As a link spells it.
    fn id(self) -> &'static str;
    fn name(self) -> &'static str;
}

macro_rules! choices {
    ($($(#[$doc:meta])* $key:ident { $($variant:ident $id:literal $name:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $key { $($variant),* }

        impl $key {
            pub(super) const CHOICES: Choices = &[$(($id, $name)),*];
        }

        impl Choice for $key {
            const KEY: Key = Key::$key;
            const ALL: &'static [Self] = &[$(Self::$variant),*];

            fn id(self) -> &'static str {
                Self::CHOICES[self as usize].0
            }

            fn name(self) -> &'static str {
                Self::CHOICES[self as usize].1
            }
        }

        impl From<$key> for Value {
            fn from(choice: $key) -> Self {
                Self::Choice(choice.id())
            }
        }
    )*};
}

choices! {
    Vendor {
        Nvidia "nvidia" "NVIDIA",
        Amd "amd" "AMD",
        Apple "apple" "Apple",
        Intel "intel" "Intel",
        Generic "generic" "CPU and RAM",
    }
    /// The order of a search's results.
    Sort {
        Simplest "simplest" "Simplest",
        Memory "memory" "Least memory",
        Decode "decode" "Fastest decode",
        Ttft "ttft" "Soonest first token",
        Total "total" "Soonest done",
        Vendor "vendor" "Vendor",
        Price "price" "Lowest price",
    }
    /// Which figure of the requests must meet a plan's targets.
    Statistic {
        Percentile "p99" "99% of requests",
        Mean "mean" "The mean",
    }
    /// The fewest bits that a plan may pack the weights in.
    Precision {
        Eight "8-bit" "8 bits or more",
        Four "4-bit" "4 bits or more",
        Published "published" "As published",
    }
    /// Whose rental prices a plan uses.
    Hosts {
        Clouds "clouds" "Clouds",
        Cheapest "cheapest" "The cheapest host",
    }
    View {
        Calculator "calculator" "Calculator",
        Find "find" "Find hardware",
        Models "models" "What can I run?",
        Serve "serve" "Serve",
        Quants "quants" "Compare quants",
        Check "check" "Check my run",
        Accuracy "accuracy" "Accuracy",
        Guide "guide" "Guide",
        Method "method" "Method",
    }
    /// What the chart varies.
    Axis {
        Context "context" "Context",
        Prompt "prompt" "Prompt",
        Batch "batch" "Batch",
    }
    /// What a frame holds.
    Embed {
        Answer "answer" "The answer",
        Chart "chart" "The chart",
        Working "working" "The working",
        Table "table" "The bandwidth table",
        Full "full" "The whole calculator",
        Figure "figure" "A figure of bars",
        View "view" "These results",
    }
    /// A class of machine, which has an error and a range of its own.
    Hardware {
        NvidiaCard "nvidia-card" "One NVIDIA card",
        AmdCard "amd-card" "One AMD card",
        IntelCard "intel-card" "One Intel card",
        Mac "mac" "Macs",
        Apu "apu" "Other unified memory",
        Cpu "cpu-only" "CPUs",
        Mobile "mobile" "Phones and boards",
        PartInRam "part-in-ram" "A card, with part in RAM",
        SeveralCards "several-cards" "Several cards",
        Cluster "cluster" "Several machines",
        DataCentre "data-centre" "Data-centre servers",
    }
    Theme {
        Light "light" "Light",
        Dark "dark" "Dark",
    }
}

impl Settings {
    pub fn chosen<C: Choice>(&self) -> Option<C> {
        let id = self.choice(C::KEY)?;
        C::ALL.iter().copied().find(|choice| choice.id() == id)
    }

    pub fn view(&self) -> View {
        self.chosen().unwrap_or(View::Calculator)
    }
}
