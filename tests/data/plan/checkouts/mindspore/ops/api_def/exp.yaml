# Synthetic, in the form of MindSpore's files.
exp:
  op_yaml: exp_op.yaml
  kwonlyargs: base
  interface: tensor, function
