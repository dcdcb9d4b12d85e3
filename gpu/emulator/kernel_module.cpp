#include "gpu/emulator/kernel_module.hpp"

#include <dlfcn.h>
#include <elf.h>
#include <fmt/core.h>
#include <boost/core/demangle.hpp>

#include <algorithm>
#include <fstream>

#include <lockstep/error.hpp>

namespace lockstep::emulator {
namespace {

template <class T>
std::vector<T> read_array(std::ifstream& file, std::size_t offset, std::size_t bytes) {
  std::vector<T> values(bytes / sizeof(T));
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(bytes));
  return values;
}

// "ns::kernel(int*)::tile" is "tile" to its author.
std::string short_name(const std::string& mangled) {
  const std::string name = boost::core::demangle(mangled.c_str());
  return name.substr(name.find_last_of(':') + 1);
}

std::uintptr_t distance(const void* from, const void* to) {
  return reinterpret_cast<std::uintptr_t>(to) - reinterpret_cast<std::uintptr_t>(from);
}

template <class Map>
const typename Map::value_type* last_up_to(const Map& map, std::uintptr_t key) {
  const auto after = map.upper_bound(key);
  return after == map.begin() ? nullptr : &*std::prev(after);
}

}  // namespace

KernelModule::KernelModule(void* entry) {
  Dl_info info{};
  dladdr(entry, &info);
  path_ = info.dli_fname;
  entry_ = reinterpret_cast<const ModuleEntry* (*)()>(entry)();
  base_ = static_cast<std::byte*>(info.dli_fbase);
  read_symbols();
}

void KernelModule::read_symbols() {
  std::ifstream file(path_, std::ios::binary);
  file.exceptions(std::ios::failbit);
  const Elf64_Ehdr header = read_array<Elf64_Ehdr>(file, 0, sizeof(Elf64_Ehdr)).front();
  const auto sections =
      read_array<Elf64_Shdr>(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  for (const Elf64_Shdr& section : sections) {
    if ((section.sh_flags & SHF_ALLOC) != 0 && (section.sh_flags & SHF_TLS) == 0) {
      image_bytes_ = std::max(image_bytes_, section.sh_addr + section.sh_size);
    }
  }
  const auto table = std::ranges::find(sections, SHT_SYMTAB, &Elf64_Shdr::sh_type);
  if (table == sections.end()) {
    throw Unavailable(fmt::format("{} is stripped, and the emulator needs its symbols", path_));
  }
  const Elf64_Shdr& strings = sections.at(table->sh_link);
  const auto names = read_array<char>(file, strings.sh_offset, strings.sh_size);
  for (const Elf64_Sym& symbol : read_array<Elf64_Sym>(file, table->sh_offset, table->sh_size)) {
    if (symbol.st_size == 0 || symbol.st_shndx >= sections.size()) {
      continue;
    }
    const std::string name = &names.at(symbol.st_name);
    const unsigned type = ELF64_ST_TYPE(symbol.st_info);
    if (type == STT_TLS && (name.starts_with("_ZGV") || name.starts_with("__tls_guard"))) {
      guards_.insert(symbol.st_value);
    } else if (type == STT_TLS) {
      shared_.emplace(symbol.st_value, Symbol{name, symbol.st_size});
      if (name == "lockstep_dynamic_shared") {
        dynamic_shared_offset_ = symbol.st_value;
      }
    } else if (type == STT_OBJECT && (sections[symbol.st_shndx].sh_flags & SHF_WRITE) != 0) {
      globals_.emplace(symbol.st_value, Symbol{name, symbol.st_size});
    }
  }
}

const void* KernelModule::exported(const char* table_type) const {
  const void* table = entry_->find_export(table_type);
  if (table == nullptr) {
    throw Unavailable(fmt::format("{} has no LOCKSTEP_EXPORT_KERNELS for {}", path_,
                                  boost::core::demangle(table_type)));
  }
  return table;
}

bool KernelModule::holds(const void* address) const {
  return distance(base_, address) < image_bytes_;
}

Variable KernelModule::global_at(const void* address) const {
  const std::uintptr_t offset = distance(base_, address);
  const auto* found = last_up_to(globals_, offset);
  if (found == nullptr || offset - found->first >= found->second.bytes) {
    return {};
  }
  return {short_name(found->second.name), {base_ + found->first, found->second.bytes}};
}

bool KernelModule::is_guard(const void* address) const {
  return !guards_.empty() && guards_.contains(distance(thread_local_block(), address));
}

Variable KernelModule::shared_near(const void* address) const {
  constexpr std::size_t reach = 8192;  // half the least gap between two variables
  std::byte* block = thread_local_block();
  const std::uintptr_t reached = distance(block, address) + reach;
  const auto* found = last_up_to(shared_, reached);
  if (found == nullptr || reached - found->first >= found->second.bytes + 2 * reach) {
    return {};
  }
  return {short_name(found->second.name), {block + found->first, found->second.bytes}};
}

}  // namespace lockstep::emulator
