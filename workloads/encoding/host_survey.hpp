#pragma once

#include <string_view>

#include "gpu/encoding/facts.hpp"

namespace lockstep::encoding::on_host {

// One thread's pass over a piece. Nothing outside `readable`, which holds the piece, is touched.
using SurveyFunction = Facts (*)(const Piece& piece, ByteView readable);

SurveyFunction survey_function(std::string_view vectors);

}  // namespace lockstep::encoding::on_host
