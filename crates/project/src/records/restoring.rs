use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Filling {}

impl super::Owned for Filling {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Colouring {}

impl super::Owned for Colouring {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repeat {}

impl super::Owned for Repeat {}
