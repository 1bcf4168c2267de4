# Synthetic, in the form of PyTorch's file.
- func: cumsum(Tensor self, int dim, *, ScalarType? dtype=None) -> Tensor
  variants: function, method
- func: cumsum.out(Tensor self, int dim, *, Tensor(a!) out) -> Tensor(a!)
- func: exp(Tensor self, *, bool fast=False) -> Tensor
- func: linear(Tensor input, Tensor weight, Tensor? bias=None) -> Tensor
  python_module: nn
