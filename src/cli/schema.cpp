#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "loading/format.hpp"

void kerf::cli::run(const SchemaCommand& /*command*/) { fmt::print("{}", scene_schema()); }
