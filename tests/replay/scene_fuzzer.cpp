// Any text is refused with a message, or is a scene that a world accepts and that reads back the same.
#include <cstdlib>

#include "carom/scene.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace carom;
  const Result<Scene> scene = parse_scene({reinterpret_cast<const char*>(data), size});
  if (!scene) return 0;
  World::create(scene->world).value();
  if (parse_scene(to_json(*scene)).value() != *scene) std::abort();
  return 0;
}
