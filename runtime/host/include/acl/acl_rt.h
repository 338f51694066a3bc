// The host API: devices, memory, streams, events, callbacks and graphs.
#pragma once

#include "belay/host/acl/binaries.h"
#include "belay/host/acl/callbacks.h"
#include "belay/host/acl/devices.h"
#include "belay/host/acl/events.h"
#include "belay/host/acl/graphs.h"
#include "belay/host/acl/memory.h"
#include "belay/host/acl/sharing.h"
#include "belay/host/acl/streams.h"
