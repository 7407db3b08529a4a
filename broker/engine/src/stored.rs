//! Converts between working types and their stored forms.
//!
//! What is stored has types of its own, so that no change to a working type can change a format by
//! accident. The conversions name every field and variant: a new one does not compile until its
//! stored form has been decided.

use crate::protocol::{DialogKind, InputType, Role, Verb};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

pub trait Stores<Working> {
    fn store(working: &Working) -> Self;
    fn open(self) -> Working;
}

/// For a stored struct that has the fields of its working one.
macro_rules! same_fields {
    ($stored:ty, $working:ty, { $($field:ident),* $(,)? }) => {
        impl $crate::stored::Stores<$working> for $stored {
            fn store(working: &$working) -> Self {
                Self { $($field: $crate::stored::Stores::store(&working.$field)),* }
            }

            fn open(self) -> $working {
                type Working = $working;
                Working { $($field: $crate::stored::Stores::open(self.$field)),* }
            }
        }
    };
}

/// For a stored enum that has the variants of its working one.
macro_rules! same_variants {
    ($stored:ty, $working:ty, { $($variant:ident $(($held:ident))?),* $(,)? }) => {
        impl $crate::stored::Stores<$working> for $stored {
            fn store(working: &$working) -> Self {
                type Working = $working;
                match working {
                    $(Working::$variant $(($held))? => {
                        Self::$variant $(($crate::stored::Stores::store($held)))?
                    })*
                }
            }

            fn open(self) -> $working {
                type Working = $working;
                match self {
                    $(Self::$variant $(($held))? => {
                        Working::$variant $(($crate::stored::Stores::open($held)))?
                    })*
                }
            }
        }
    };
}

/// Declares a stored enum with the plain variants of its working one. The first is the default.
macro_rules! stored_enum {
    ($stored:ident, $working:ty, { $first:ident, $($variant:ident),* $(,)? }) => {
        #[derive(Default, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        enum $stored {
            #[default]
            $first,
            $($variant),*
        }

        $crate::stored::same_variants!($stored, $working, { $first, $($variant),* });
    };
}

pub(crate) use {same_fields, same_variants, stored_enum};

macro_rules! stored_as_they_are {
    ($($plain:ty),*) => {$(
        impl Stores<$plain> for $plain {
            fn store(working: &$plain) -> Self {
                working.clone()
            }

            fn open(self) -> $plain {
                self
            }
        }
    )*};
}

stored_as_they_are!(bool, u32, u64, usize, (usize, usize), String, BTreeMap<String, String>);

/// These have the names that the web platform gives them.
macro_rules! stored_by_name {
    ($($named:ty),*) => {$(
        impl Stores<$named> for String {
            fn store(working: &$named) -> Self {
                working.name().into()
            }

            fn open(self) -> $named {
                <$named>::named(&self)
            }
        }
    )*};
}

stored_by_name!(Role, InputType, DialogKind);

impl<Working, Stored: Stores<Working>> Stores<Vec<Working>> for Vec<Stored> {
    fn store(working: &Vec<Working>) -> Self {
        working.iter().map(Stored::store).collect()
    }

    fn open(self) -> Vec<Working> {
        self.into_iter().map(Stored::open).collect()
    }
}

impl<Working, Stored: Stores<Working>> Stores<Option<Working>> for Option<Stored> {
    fn store(working: &Option<Working>) -> Self {
        working.as_ref().map(Stored::store)
    }

    fn open(self) -> Option<Working> {
        self.map(Stored::open)
    }
}

impl<Working, Stored: Stores<Working>> Stores<Arc<Working>> for Box<Stored> {
    fn store(working: &Arc<Working>) -> Self {
        Box::new(Stored::store(working))
    }

    fn open(self) -> Arc<Working> {
        Arc::new(Stored::open(*self))
    }
}

/// As routes and history entries have it: `VERB_SCROLL_DOWN`.
macro_rules! verb_names {
    ($($verb:ident = $name:literal),* $(,)?) => {
        #[derive(Serialize, Deserialize)]
        pub enum VerbName {
            $(#[serde(rename = $name)] $verb),*
        }

        same_variants!(VerbName, Verb, { $($verb),* });
    };
}

verb_names! {
    Click = "VERB_CLICK",
    Fill = "VERB_FILL",
    Check = "VERB_CHECK",
    Uncheck = "VERB_UNCHECK",
    Select = "VERB_SELECT",
    Open = "VERB_OPEN",
    Press = "VERB_PRESS",
    Wait = "VERB_WAIT",
    Finish = "VERB_FINISH",
    Stop = "VERB_STOP",
    Hover = "VERB_HOVER",
    Drag = "VERB_DRAG",
    Upload = "VERB_UPLOAD",
    ScrollDown = "VERB_SCROLL_DOWN",
    ScrollUp = "VERB_SCROLL_UP",
    Accept = "VERB_ACCEPT",
    Dismiss = "VERB_DISMISS",
    SwitchTab = "VERB_SWITCH_TAB",
    CloseTab = "VERB_CLOSE_TAB",
    Run = "VERB_RUN",
    LookAgain = "VERB_LOOK_AGAIN",
    DoubleClick = "VERB_DOUBLE_CLICK",
    RightClick = "VERB_RIGHT_CLICK",
    ControlClick = "VERB_CONTROL_CLICK",
    ShiftClick = "VERB_SHIFT_CLICK",
    Shortcut = "VERB_SHORTCUT",
    Back = "VERB_BACK",
    Forward = "VERB_FORWARD",
    Reload = "VERB_RELOAD",
    Append = "VERB_APPEND",
}

/// For `skip_serializing_if`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
