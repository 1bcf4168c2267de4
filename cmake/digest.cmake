# cmake -DOUTPUT=HEADER -DFILES=LIST -P digest.cmake: defines kReaderDigest, which changes whenever one of FILES does.
foreach(file IN LISTS FILES)
    file(SHA256 "${file}" hash)
    string(SHA256 digest "${digest}${hash}")
endforeach()
file(WRITE "${OUTPUT}" "#pragma once\ninline constexpr auto kReaderDigest = \"${digest}\";\n")
