#include <lockstep/emulator/refused_header.hpp>
