/* Windows.UI.ViewManagement.UISettings, as far as Qt uses it: the colours of a light theme that never changes. */
#include <windows.h>

typedef struct { BYTE alpha, red, green, blue; } Colour;
typedef struct { void *const *methods; } Interface;
enum { BACKGROUND, FOREGROUND };

static HRESULT query(Interface *self, const GUID *id, Interface **found);
static HRESULT activate(Interface *self, Interface **instance);
static ULONG keep_forever(Interface *self) { return 1; }
static HRESULT unsupported(Interface *self) { return E_NOTIMPL; }
static HRESULT unsubscribe(Interface *self, INT64 token) { return S_OK; }

static HRESULT subscribe(Interface *self, void *handler, INT64 *token) {
    *token = 1;
    return S_OK;
}

static HRESULT get_colour(Interface *self, int role, Colour *colour) {
    const Colour white = {255, 255, 255, 255}, black = {255, 0, 0, 0}, accent = {255, 0, 103, 192};
    *colour = role == BACKGROUND ? white : role == FOREGROUND ? black : accent;
    return S_OK;
}

#define INSPECTABLE query, keep_forever, keep_forever, unsupported, unsupported, unsupported
static Interface factory = {(void *const[]){INSPECTABLE, activate}};
static Interface settings = {(void *const[]){INSPECTABLE, [6 ... 18] = unsupported}};
static Interface colours = {(void *const[]){INSPECTABLE, get_colour, subscribe, unsubscribe}};

static HRESULT query(Interface *self, const GUID *id, Interface **found) {
    Interface *identity = self == &factory ? &factory : &settings;
    const struct { DWORD id_start; Interface *answer; } known[] = {
        {0x00000000, identity},  /* IUnknown */
        {0xAF86E2E0, identity},  /* IInspectable */
        {0x94EA2B94, identity},  /* IAgileObject */
        {0x00000035, &factory},  /* IActivationFactory */
        {0x85361600, &settings}, /* IUISettings */
        {0x03021BE4, &colours},  /* IUISettings3 */
    };
    *found = NULL;
    for (size_t i = 0; i < ARRAYSIZE(known); i++)
        if (known[i].id_start == id->Data1) *found = known[i].answer;
    return *found ? S_OK : E_NOINTERFACE;
}

static HRESULT activate(Interface *self, Interface **instance) {
    *instance = &settings;
    return S_OK;
}

__declspec(dllexport) HRESULT DllGetActivationFactory(void *class_name, Interface **found) {
    *found = &factory;
    return S_OK;
}
