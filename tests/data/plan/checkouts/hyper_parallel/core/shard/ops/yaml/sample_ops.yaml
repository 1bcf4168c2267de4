# Synthetic, in the form of HyperParallel's files.
__default__:
  distributed_op_class: ElementWiseDistributedOp
  distributed_op_file: parallel_elementwise
exp:
  dist_op_name: _exp
