// The release of the vendor's SDK whose documentation Belay follows. Operators choose their calls by it.
#pragma once

#define ASC_DEVKIT_VERSION_STR "9.1.0"
#define ASC_DEVKIT_MAJOR 9
#define ASC_DEVKIT_MINOR 1
#define ASC_DEVKIT_PATCH 0
#define ASC_DEVKIT_VERSION_NUM 90100000
