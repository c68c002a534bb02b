import type { ScreenProps } from "../props";

export const Emails = (_: ScreenProps) => <p>PLACEHOLDER</p>;
