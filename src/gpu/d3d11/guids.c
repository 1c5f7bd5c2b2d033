// Defines the interface identifiers, which not every toolchain's libraries hold.
#include "dxgi/dxgi.h"

#include <initguid.h>

#include <d3d11_1.h>
