# Synthetic, in the form of MindSpore's files.
running_total:
  args:
    input: {dtype: tensor}
    dim: {dtype: int, default: -1, prim_init: True}
    eps: {dtype: float, default: 1e-6, type_cast: "int, bool"}
    mode: {dtype: str, default: "'fast'"}
  returns:
    output: {dtype: tensor}
  class: {name: CumsumExt}
  dispatch: {enable: True, CPU: None}
