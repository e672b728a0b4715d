// GCC's libobjc.
#include <objc/message.h>
#include <objc/runtime.h>
#include <objc/thr.h>

#define SHIM_SUPPORTS_THREADS
#define SHIM_SUPPORTS_EXCEPTIONS
#define SHIM_SUPPORTS_CONSTRUCTORS
#define SHIM_SUPPORTS_ADD
#define SHIM_SUPPORTS_CONFORMS
#define SHIM_SUPPORTS_RUNTIME_CLASSES
#define SHIM_INITIALIZE_IS_OPTIONAL

// While it knows of only one thread, it frees dispatch tables that another may be reading.
#define SHIM_ANNOUNCE_THREAD objc_thread_add

// GCC writes no property metadata for this runtime, so class_copyPropertyList finds none, of
// instances or of classes.
#define SHIM_LACKS_PROPERTIES

static id shim_new(Class cls) {
    return class_createInstance(cls, 0);
}

static IMP shim_handler;

static IMP shim_find_handler(id receiver, SEL selector) {
    return shim_handler;
}

static void shim_forward_to(IMP handler) {
    shim_handler = handler;
    __objc_msg_forward2 = shim_find_handler;
}
