# A Rust that can build for the browser, for machines whose own Rust cannot.
channels:
  - conda-forge
dependencies:
  - rust=1.96.*
  - rust-std-wasm32-unknown-unknown=1.96.*
  - binaryen=121
