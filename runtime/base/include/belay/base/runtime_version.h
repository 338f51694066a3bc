// The releases of the vendor's runtime and of its operator interfaces that Belay answers to. From 9.0 on, operators
// take these numbers to promise callbacks that dump memory after an exception, which Belay does not have.
#pragma once

#define RUNTIME_VERSION_NUM 80500000
#define METADEF_VERSION_NUM 80500000
