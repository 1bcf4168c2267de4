# Synthetic, in the form of MindSpore's files.
cumsum:
  op_yaml: running_total_op.yaml
  interface: function
