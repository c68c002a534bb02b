export interface ScreenProps {
  /** What follows the screen's name in the address. The screen stays drawn when only these change. */
  parts: string[];
}
