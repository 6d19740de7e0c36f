/* The colour-management calls that Qt links to. Each one fails, so Qt assumes sRGB. */
#include <windows.h>

__declspec(dllexport) HANDLE OpenColorProfileW(void *profile, DWORD access, DWORD sharing, DWORD creation) {
    return NULL;
}

__declspec(dllexport) HANDLE WcsCreateIccProfile(HANDLE profile, DWORD options) { return NULL; }

__declspec(dllexport) BOOL GetColorProfileFromHandle(HANDLE profile, BYTE *buffer, DWORD *size) { return FALSE; }

__declspec(dllexport) BOOL CloseColorProfile(HANDLE profile) { return FALSE; }
