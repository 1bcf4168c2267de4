// gzip and zstd, recognised by content. All members or frames of a file form one stream of bytes.
#pragma once

#include "analysis/core/io/input_file.h"

namespace assay {

/// The content of `file`, which must outlive the result. Damaged data or a wrong checksum fails a read with
/// `gzip_corrupt` or `zstd_corrupt`, because any digit read so far may then be wrong.
[[nodiscard]] Result<std::unique_ptr<ByteSource>> decompressed(InputFile& file);

} // namespace assay
