# Synthetic, in the form of MindSpore's files.
running_total:
  description: |
    Adds up along a dimension. It is slower on Atlas boards.

    Args:
        input (Tensor): float16 or float32.

        dim (int): which | dimension.

    Returns:
        A tensor.

    Supported Platforms:
        ``Ascend`` ``GPU``
