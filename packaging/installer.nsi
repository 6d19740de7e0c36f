; The per-user Windows installer. windows.py defines the values in capitals that this file does not.
Target ${TARGET}
SetCompressor /SOLID lzma
SetCompressorDictSize 32
RequestExecutionLevel user
ManifestDPIAware true

!include LogicLib.nsh
!include MUI2.nsh

!define PROGRAM "$INSTDIR\Cutline.exe"
!define UNINSTALLER "Uninstall Cutline.exe"
!define SHORTCUT "$SMPROGRAMS\Cutline.lnk"
!define CLASSES "Software\Classes"
!define APPS_ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Cutline"

Name "Cutline"
OutFile "${OUTPUT}"
BrandingText "Cutline ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\Cutline"
InstallDirRegKey HKCU "${APPS_ENTRY}" "InstallLocation"

VIProductVersion "${VERSION}.0"
VIAddVersionKey "ProductName" "Cutline"
VIAddVersionKey "ProductVersion" "${VERSION}"
VIAddVersionKey "FileDescription" "Cutline installer"
VIAddVersionKey "FileVersion" "${VERSION}"
VIAddVersionKey "LegalCopyright" ""

!if `${SIGN}` != ""
  !finalize `${SIGN} "%1"` = 0
  !uninstfinalize `${SIGN} "%1"` = 0
!endif

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_DIRECTORYPAGE_TEXT_TOP "Cutline will be installed for you alone, so you need no administrator rights. \
  An earlier version is replaced; your files and preferences are kept."
!define MUI_WELCOMEFINISHPAGE_BITMAP "${NSISDIR}\Contrib\Graphics\Wizard\nsis3-metro.bmp"
!define MUI_FINISHPAGE_TITLE "Cutline is ready"
!define MUI_FINISHPAGE_TEXT "You will find Cutline in the Start menu."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_FINISHPAGE_RUN_TEXT "Open Cutline now"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"

; Windows does not let a running program be opened for writing.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "${program}"
    ClearErrors
    FileOpen $0 "${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "Cutline is open. Close it, then choose Retry." /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Abort "Cutline is still open. Nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

!macro RequireClosed folder
  !insertmacro WaitUntilClosed "${folder}\Cutline.exe"
  !insertmacro WaitUntilClosed "${folder}\cutline-cli.exe"
!macroend

!macro AddFileType extension type description
  WriteRegStr HKCU "${CLASSES}\${type}" "" "${description}"
  WriteRegStr HKCU "${CLASSES}\${type}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${CLASSES}\${type}\shell\open\command" "" '"${PROGRAM}" "%1"'
  WriteRegStr HKCU "${CLASSES}\${extension}\OpenWithProgids" "${type}" ""
!macroend

!macro RemoveFileType extension type
  DeleteRegKey HKCU "${CLASSES}\${type}"
  DeleteRegValue HKCU "${CLASSES}\${extension}\OpenWithProgids" "${type}"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${extension}\OpenWithProgids"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${extension}"
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Section "Install"
  ; The earlier version's own uninstaller knows which files were its own. With _?= it runs in place, so we can wait.
  ReadRegStr $1 HKCU "${APPS_ENTRY}" "InstallLocation"
  ${If} $1 != ""
  ${AndIf} ${FileExists} "$1\${UNINSTALLER}"
    !insertmacro RequireClosed $1
    ExecWait '"$1\${UNINSTALLER}" /S _?=$1'
    Delete "$1\${UNINSTALLER}"
    RMDir $1
  ${EndIf}

  SetOutPath $INSTDIR
  File /r "${FILES}"
  WriteUninstaller "$INSTDIR\${UNINSTALLER}"
  CreateShortcut "${SHORTCUT}" "${PROGRAM}"

  !insertmacro AddFileType ".csv" "Cutline.Table" "CSV file"
  !insertmacro AddFileType ".cutline" "Cutline.Analysis" "Cutline analysis"
  WriteRegStr HKCU "${CLASSES}\.cutline" "" "Cutline.Analysis"
  !insertmacro AnnounceFileTypes

  WriteRegStr HKCU "${APPS_ENTRY}" "DisplayName" "Cutline"
  WriteRegStr HKCU "${APPS_ENTRY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${APPS_ENTRY}" "DisplayIcon" "${PROGRAM}"
  WriteRegStr HKCU "${APPS_ENTRY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${APPS_ENTRY}" "UninstallString" '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr HKCU "${APPS_ENTRY}" "QuietUninstallString" '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${APPS_ENTRY}" "EstimatedSize" ${KIBIBYTES}
  WriteRegDWORD HKCU "${APPS_ENTRY}" "NoModify" 1
  WriteRegDWORD HKCU "${APPS_ENTRY}" "NoRepair" 1
SectionEnd

Section "Uninstall"
  !insertmacro RequireClosed $INSTDIR
  !include "${REMOVALS}"
  Delete "$INSTDIR\${UNINSTALLER}"
  RMDir $INSTDIR
  Delete "${SHORTCUT}"

  DeleteRegValue HKCU "${CLASSES}\.cutline" ""
  !insertmacro RemoveFileType ".csv" "Cutline.Table"
  !insertmacro RemoveFileType ".cutline" "Cutline.Analysis"
  !insertmacro AnnounceFileTypes
  DeleteRegKey HKCU "${APPS_ENTRY}"
SectionEnd
