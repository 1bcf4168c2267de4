# Synthetic, in the form of MindSpore's files.
exp:
  args:
    input: {dtype: tensor}
    base: {dtype: float, default: None}
  returns:
    output: {dtype: tensor}
