use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Relief {}

impl super::Owned for Relief {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cube {}

impl super::Owned for Cube {}
