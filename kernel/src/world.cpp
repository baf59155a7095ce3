#include "carom/world.hpp"
