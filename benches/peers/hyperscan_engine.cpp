#include <hs/hs.h>

#include <memory>

#include <lockstep/error.hpp>

#include "benches/peers/regex_engine.hpp"

namespace {

using Spans = std::vector<lockstep::scan::Span>;

int keep_match(unsigned /*id*/, unsigned long long start, unsigned long long end,
               unsigned /*flags*/, void* spans) {
  static_cast<Spans*>(spans)->push_back({start, end});
  return 0;
}

void expect_success(hs_error_t status) {
  if (status != HS_SUCCESS) {
    throw lockstep::Unavailable("Hyperscan failed with status " + std::to_string(status));
  }
}

}  // namespace

// It reports every place where a match could end, so the expression must allow only one.
void lockstep::benches::lockstep_compile_regex(const std::string& expression, FindAll& find_all) {
  hs_database_t* new_database = nullptr;
  hs_compile_error_t* error = nullptr;
  const hs_error_t status = hs_compile(expression.c_str(), HS_FLAG_SOM_LEFTMOST, HS_MODE_BLOCK,
                                       nullptr, &new_database, &error);
  hs_free_compile_error(error);
  expect_success(status);
  const std::shared_ptr<hs_database_t> database(new_database, hs_free_database);
  hs_scratch_t* new_scratch = nullptr;
  expect_success(hs_alloc_scratch(database.get(), &new_scratch));
  const std::shared_ptr<hs_scratch_t> scratch(new_scratch, hs_free_scratch);
  find_all = [database, scratch](std::string_view text, Spans& spans) {
    expect_success(hs_scan(database.get(), text.data(), static_cast<unsigned>(text.size()), 0,
                           scratch.get(), keep_match, &spans));
  };
}
