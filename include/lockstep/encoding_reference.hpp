// The encoding rules as plain loops. These define the right answer for every back end.
#pragma once

#include <lockstep/encoding_types.hpp>

namespace lockstep::encoding::reference {

Histogram count_bytes(ByteView file);
Encoding classify_histogram(const Histogram& histogram);
Report classify(ByteView file);

}  // namespace lockstep::encoding::reference
