#include "carom/fixed.hpp"
