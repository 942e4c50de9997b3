/// What the operator says of the site.
#[derive(Clone, Debug)]
pub struct Site {
    pub name: String,
    /// Where visitors get help, or support the operator.
    pub support: Option<String>,
}

impl Default for Site {
    fn default() -> Site {
        Site { name: "Outflank".into(), support: None }
    }
}
