#include "device/ptx.hpp"

#include <regex>
#include <sstream>

namespace kerf {

void read_ptx(const std::string& ptx, ProgramFacts& facts) {
  static const std::regex kTarget(R"(^\.target (\w+))");
  static const std::regex kAddressSize(R"(^\.address_size (\d+))");
  static const std::regex kFunction(R"(^(?:\.\w+ +)*\.(entry|func) +(\w*))");
  static const std::regex kAccess(R"(\b(ld|st)(?:\.\w+)*?\.global\S*?(?:\.v(\d))?\.[bfsu](\d+)\s)");
  std::optional<std::string> target;
  std::optional<int> address_bits;
  KernelFacts* kernel = nullptr;
  std::istringstream lines(ptx);
  std::smatch match;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('.')) {
      if (std::regex_search(line, match, kTarget)) target = match[1];
      if (std::regex_search(line, match, kAddressSize)) address_bits = std::stoi(match[1]);
      if (!std::regex_search(line, match, kFunction)) continue;
      kernel = match[1] == "entry" ? &facts[match[2]] : nullptr;
      if (kernel == nullptr) continue;
      kernel->target = target;
      kernel->address_bits = address_bits;
      kernel->loads = kernel->stores = Widths{};
    } else if (kernel != nullptr && line.find(".global") != std::string::npos &&
               std::regex_search(line, match, kAccess)) {
      auto& widths = match[1] == "ld" ? *kernel->loads : *kernel->stores;
      ++widths[(match[2].matched ? std::stoi(match[2]) : 1) * std::stoi(match[3]) / 8];
    }
  }
}

void read_assembler_log(const std::string& log, ProgramFacts& facts) {
  static const std::regex kEntry(
      R"(Function properties for (\w+)\s+\D*(\d+) bytes stack frame, (\d+) bytes spill stores.*\s+\D*Used (\d+) registers)");
  for (std::sregex_iterator match(log.begin(), log.end(), kEntry); match != std::sregex_iterator(); ++match) {
    auto& kernel = facts[match->str(1)];
    kernel.private_bytes = std::stoi(match->str(2));
    kernel.spill_bytes = std::stoi(match->str(3));
    kernel.registers = std::stoi(match->str(4));
  }
}

}  // namespace kerf
