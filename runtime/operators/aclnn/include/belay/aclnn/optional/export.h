// What the headers of hand-written aclnn layers mark their functions with.
#pragma once

#define ACLNN_API __attribute__((visibility("default")))
