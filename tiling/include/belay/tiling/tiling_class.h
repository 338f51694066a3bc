// Registers the class of an operator's tiling data. Single-file programs do so too, with only tiling_api.h included.
#pragma once

#include <memory>

#include "belay/tiling/export.h"
#include "belay/tiling/host_names.h"
#include "belay/tiling_data/define.h"

namespace belay::detail {

using TilingClassMaker = std::shared_ptr<optiling::TilingDef> (*)();

/// `name` is an operator's, or that followed by `_` and a tiling key.
BELAY_TILING_API bool RegisterTilingClass(const char* name, TilingClassMaker make);

}  // namespace belay::detail

#define BELAY_JOIN_TOKENS(a, b) a##b
#define BELAY_JOIN(a, b) BELAY_JOIN_TOKENS(a, b)
#define BELAY_REGISTRATION [[maybe_unused]] static auto BELAY_JOIN(belay_registration_, __COUNTER__)

/// Gives the operator's kernel a plain struct of that name, with the class's fields.
#define REGISTER_TILING_DATA_CLASS(OpType, Class)            \
  BELAY_REGISTRATION = ::belay::detail::RegisterTilingClass( \
      #OpType, []() -> std::shared_ptr<::optiling::TilingDef> { return std::make_shared<Class>(); });
