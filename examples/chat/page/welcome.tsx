import { Icon } from "./icon.js";

/** Stands in for the messages while there are none. */
export function Welcome({ isLoaded, wasErased }: { isLoaded: boolean; wasErased: boolean }) {
  return (
    <div className="welcome">
      <p role="status" className="note">
        {!isLoaded && "Loading your chat…"}
        {isLoaded && wasErased && "The chat and its files are erased."}
      </p>
      {isLoaded && (
        <>
          <Icon name="attach" />
          <h2>Attach a file and ask about it</h2>
          <p>Drop in a PDF, a spreadsheet, slides, a mail or a photo. Then try:</p>
          <ul>
            <li>“Sum this up in five points.”</li>
            <li>“What changed between these two?”</li>
            <li>“Total the sales by city, as a Word file.”</li>
          </ul>
        </>
      )}
    </div>
  );
}
