// What stands around a control: its name, its marks, the text that it translates, and what is wrong with it.

import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { locales } from "../client/store";
import { valueAt } from "../drafts/values";
import { noteFieldName } from "../live/field-names";
import { WhoElse } from "../live/presence";
import { Icon } from "../ui/icon";
import { languageName } from "../ui/words";
import { asText, type ControlProps, useControl } from "./context";
import { RichText } from "./rich-text/rich-text";

export const Shared = () =>
  locales.value.length > 1 ? (
    <span class="fields-mark" title="A change here is made in every language">
      <Icon name="globe" />
      All languages
    </span>
  ) : null;

export function Marks(props: Pick<ControlProps, "field" | "at">) {
  const { draft, place } = useControl(props);
  if (draft && props.field.label) noteFieldName(draft.path, place.join("."), props.field.label);
  return (
    <>
      {props.field.required && <span class="fields-mark">Required</span>}
      {draft && props.at.length === 1 && <WhoElse path={draft.path} field={place.join(".")} />}
      {props.field.general && <Shared />}
    </>
  );
}

export const ProblemText = ({ id, children }: { id?: string; children: string | undefined }) =>
  children ? (
    <small id={id} class="problem" role="alert">
      {children}
    </small>
  ) : null;

function Source(props: ControlProps) {
  const { source } = useControl(props);
  const { field, label, at } = props;
  const isRich = field.kind === "html";
  const text = asText(valueAt(source?.values, isRich ? [...at, "value"] : at));
  if (!source || !text || field.general || !(isRich || field.kind.startsWith("text"))) return null;
  const language = languageName(source.locale);
  return (
    <div class="fields-source">
      <small>
        {language}
        {source.outdated?.includes(at.join(".")) && <b> · Changed since it was translated</b>}
      </small>
      {isRich ? (
        <RichText
          label={`${label} in ${language}`}
          value={text}
          lang={source.locale}
          onChange={() => {}}
          readOnly
          isLabelHidden
        />
      ) : (
        <p dir="auto" lang={source.locale}>
          {text}
        </p>
      )}
    </div>
  );
}

export interface BoxAttributes {
  id: string;
  "aria-describedby": string;
  "aria-invalid": true | undefined;
  "aria-required": true | undefined;
}

interface LabelledProps extends ControlProps {
  hint?: string;
  /** What the control itself finds wrong. */
  problem?: string;
  /** The control has its name already, and no box that a label could be for. */
  namesItself?: boolean;
  children: (attributes: BoxAttributes) => ComponentChildren;
}

export function Labelled({ children, hint, problem, namesItself, ...props }: LabelledProps) {
  const id = useId();
  const control = useControl(props);
  const wrong = problem || control.problem;
  const note = hint ?? props.field.hint;
  return (
    <div class="field">
      <div class={props.isLabelHidden ? "unseen" : "fields-name"}>
        {namesItself ? <b>{props.label}</b> : <label for={id}>{props.label}</label>}
        <Marks {...props} />
      </div>
      <div class="fields-pair">
        <Source {...props} />
        <div class="field">
          {children({
            id,
            "aria-describedby": `${id}-note`,
            "aria-invalid": wrong ? true : undefined,
            "aria-required": props.field.required || undefined,
          })}
          <ProblemText id={`${id}-note`}>{wrong}</ProblemText>
          {!wrong && note && <small id={`${id}-note`}>{note}</small>}
        </div>
      </div>
    </div>
  );
}

/** Several controls under one name. A problem of one of them is left for that one to show. */
export function Group({
  children,
  isBoxed,
  ...props
}: ControlProps & { isBoxed?: boolean; children: ComponentChildren }) {
  const { draft, place, problem } = useControl(props);
  const isOwn = [...(draft?.problems ?? []), ...(draft?.conflicts ?? [])].some(({ key }) => key === place.join("."));
  return (
    <fieldset class="bare fields-group" aria-label={props.label}>
      {!props.isLabelHidden && (
        <div class="fields-name">
          <b>{props.label}</b>
          <Marks {...props} />
        </div>
      )}
      <div class={isBoxed && !props.isLabelHidden ? "fields fields-box" : "fields"}>{children}</div>
      <ProblemText>{isOwn ? problem : undefined}</ProblemText>
      {props.field.hint && <small>{props.field.hint}</small>}
    </fieldset>
  );
}
