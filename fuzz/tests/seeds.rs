#[test]
fn every_target_holds_on_its_seeds() {
    assert!(std::process::Command::new(env!("CARGO_BIN_EXE_fuzz")).status().unwrap().success());
}
