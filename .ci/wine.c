// A bcryptprimitives.dll for the tests' Wine prefix. Every Go program loads that
// library first, so it can supply the two things that Go needs and Wine 8 lacks.
#include <windows.h>

#include <ntsecapi.h>
#include <string.h>
#include <winternl.h>

// Go's runtime takes its random numbers from here.
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, (ULONG)size); }

// os.RemoveAll tries a new way to delete, and falls back on the old one if Windows
// says that it does not know the new. Wine says that in other words.
static NTSTATUS WINAPI set_information(HANDLE file, IO_STATUS_BLOCK *io, void *info, ULONG size, FILE_INFORMATION_CLASS kind) {
  const NTSTATUS not_implemented = (NTSTATUS)0xC0000002, invalid_info_class = (NTSTATUS)0xC0000003;
  NTSTATUS status = NtSetInformationFile(file, io, info, size, kind);
  return status == not_implemented ? invalid_info_class : status;
}

// Go looks NtSetInformationFile up by name, so this points the name at the function
// above. An export is an offset of 32 bits, so this library is linked just above ntdll.
BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved) {
  if (reason != DLL_PROCESS_ATTACH) return TRUE;
  char *base = (char *)GetModuleHandleW(L"ntdll.dll");
  ULONG_PTR offset = (ULONG_PTR)set_information - (ULONG_PTR)base;
  if (offset > MAXDWORD) return TRUE;
  IMAGE_NT_HEADERS *headers = (IMAGE_NT_HEADERS *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
  IMAGE_EXPORT_DIRECTORY *exports =
      (IMAGE_EXPORT_DIRECTORY *)(base + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress);
  DWORD *names = (DWORD *)(base + exports->AddressOfNames), *functions = (DWORD *)(base + exports->AddressOfFunctions);
  WORD *ordinals = (WORD *)(base + exports->AddressOfNameOrdinals);
  for (DWORD i = 0, protection; i < exports->NumberOfNames; i++) {
    DWORD *function = &functions[ordinals[i]];
    if (strcmp(base + names[i], "NtSetInformationFile") == 0 && VirtualProtect(function, sizeof *function, PAGE_READWRITE, &protection)) {
      *function = (DWORD)offset;
      VirtualProtect(function, sizeof *function, protection, &protection);
    }
  }
  return TRUE;
}
