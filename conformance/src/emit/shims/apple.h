// Apple's runtime. Its functions are declared here, so that a cross build needs no SDK.
typedef void (*IMP)(void);
typedef struct objc_method *Method;
typedef struct objc_ivar *Ivar;
typedef struct objc_property *objc_property_t;
@class Protocol;

#define SHIM_SUPPORTS_THREADS
#define SHIM_SUPPORTS_EXCEPTIONS
#define SHIM_SUPPORTS_CONSTRUCTORS
#define SHIM_SUPPORTS_ADD
#define SHIM_SUPPORTS_CLASS_PROPERTIES
#define SHIM_SUPPORTS_CONFORMS
#define SHIM_SUPPORTS_RUNTIME_CLASSES
#define SHIM_INITIALIZE_IS_OPTIONAL

Class objc_lookUpClass(const char *);
Class objc_allocateClassPair(Class, const char *, __SIZE_TYPE__);
void objc_registerClassPair(Class);
void objc_setForwardHandler(IMP, IMP);
Class object_getClass(id);
const char *sel_getName(SEL);

id class_createInstance(Class, __SIZE_TYPE__);
const char *class_getName(Class);
Class class_getSuperclass(Class);
signed char class_isMetaClass(Class);
Method class_getInstanceMethod(Class, SEL);
signed char class_addMethod(Class, SEL, IMP, const char *);
IMP class_replaceMethod(Class, SEL, IMP, const char *);
signed char class_conformsToProtocol(Class, Protocol *);
Method *class_copyMethodList(Class, unsigned *);
objc_property_t *class_copyPropertyList(Class, unsigned *);
Protocol **class_copyProtocolList(Class, unsigned *);
Ivar *class_copyIvarList(Class, unsigned *);

SEL method_getName(Method);
IMP method_getImplementation(Method);
const char *method_getTypeEncoding(Method);
void method_exchangeImplementations(Method, Method);
const char *property_getName(objc_property_t);
const char *protocol_getName(Protocol *);
const char *ivar_getName(Ivar);

static id shim_new(Class cls) {
    return class_createInstance(cls, 0);
}

static void shim_forward_to(IMP handler) {
    objc_setForwardHandler(handler, handler);
}
