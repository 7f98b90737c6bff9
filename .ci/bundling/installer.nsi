; Installs for one user. packing.py defines the names in capitals that are not defined here.

; Only some builds of NSIS can make a 64-bit installer. Windows runs either kind.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Unicode true
!endif
; A dictionary this large stores the code that the two programs share only once.
SetCompressor /SOLID lzma
SetCompressorDictSize 32
RequestExecutionLevel user
ManifestDPIAware true

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\${NAME}"
!define EXTENSION "Software\Classes\.separatrix"
!define TYPE_NAME "${NAME}.Project"
!define TYPE "Software\Classes\${TYPE_NAME}"
!define UNINSTALLER "uninstall-separatrix.exe"
!define SHORTCUT "$SMPROGRAMS\${NAME}.lnk"

Name "${NAME}"
BrandingText "${NAME} ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${LISTING}" InstallLocation
AllowSkipFiles off

!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\${WINDOWED_PROGRAM}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "${NAME} will be removed. Your own files and settings will stay."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program while it runs.
!macro WaitUntilClosed PATH
  ${DoWhile} ${FileExists} "${PATH}"
    ClearErrors
    FileOpen $0 "${PATH}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
        "${NAME} is running. Save your work and close it. Then press Retry." /SD IDCANCEL IDCANCEL`
      Abort "Nothing was changed, because ${NAME} is running."
    ${EndIf}
  ${Loop}
!macroend

!macro RequireClosed FOLDER
  !insertmacro WaitUntilClosed "${FOLDER}\${WINDOWED_PROGRAM}"
  !insertmacro WaitUntilClosed "${FOLDER}\${PROGRAM}"
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

; Only a version's own uninstaller knows its files. With _?= it runs in place, so we can wait for it.
!macro RemoveVersionIn FOLDER
  ${If} ${FileExists} "${FOLDER}\${UNINSTALLER}"
    !insertmacro RequireClosed "${FOLDER}"
    DetailPrint "Removing the installed version"
    ExecWait '"${FOLDER}\${UNINSTALLER}" /S _?=${FOLDER}'
    Delete "${FOLDER}\${UNINSTALLER}"
    RMDir "${FOLDER}"
  ${EndIf}
!macroend

Section
  SetDetailsPrint none
  ClearErrors
  CreateDirectory "$INSTDIR"
  GetTempFileName $0 "$INSTDIR"
  ${If} ${Errors}
    SetDetailsPrint both
    MessageBox MB_ICONSTOP "You cannot write to $INSTDIR. Start again, and choose another folder." \
        /SD IDOK
    Abort "Nothing was changed."
  ${EndIf}
  Delete $0
  SetDetailsPrint both

  !insertmacro RequireClosed "$INSTDIR"
  ReadRegStr $1 HKCU "${LISTING}" InstallLocation
  ${If} $1 != ""
    !insertmacro RemoveVersionIn "$1"
  ${EndIf}
  !insertmacro RemoveVersionIn "$INSTDIR"

  ; The uninstaller comes first, so that it can also remove an installation that was cut short.
  SetOutPath "$INSTDIR"
  WriteUninstaller "$INSTDIR\${UNINSTALLER}"
  WriteRegStr HKCU "${LISTING}" DisplayName "${NAME}"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\${WINDOWED_PROGRAM}"
  WriteRegStr HKCU "${LISTING}" Publisher "The ${NAME} maintainers"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${LISTING}" EstimatedSize ${KIBIBYTES}
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
  File /r "${FILES}"

  WriteRegStr HKCU "${EXTENSION}" "" "${TYPE_NAME}"
  WriteRegStr HKCU "${TYPE}" "" "${NAME} project"
  WriteRegStr HKCU "${TYPE}\DefaultIcon" "" "$INSTDIR\${WINDOWED_PROGRAM},0"
  WriteRegStr HKCU "${TYPE}\shell\open\command" "" '"$INSTDIR\${WINDOWED_PROGRAM}" "%1"'
  !insertmacro AnnounceFileTypes

  CreateShortcut "${SHORTCUT}" "$INSTDIR\${WINDOWED_PROGRAM}"
SectionEnd

Section Uninstall
  !insertmacro RequireClosed "$INSTDIR"
  !include "${REMOVALS}"
  Delete "$INSTDIR\${UNINSTALLER}"
  RMDir "$INSTDIR"

  Delete "${SHORTCUT}"
  ReadRegStr $0 HKCU "${EXTENSION}" ""
  ${If} $0 == "${TYPE_NAME}"
    DeleteRegValue HKCU "${EXTENSION}" ""
    DeleteRegKey /ifempty HKCU "${EXTENSION}"
  ${EndIf}
  DeleteRegKey HKCU "${TYPE}"
  DeleteRegKey HKCU "${LISTING}"
  !insertmacro AnnounceFileTypes
SectionEnd
