-- Replaces a snapshot's outcomes and known leavers. Outcomes that are held stay unknown.
{% set month = outcome.month | literal %}
delete from outcomes where month = {{ month }};
delete from known_leavers where month = {{ month }};
delete from outcome_months where month = {{ month }};

{% if not outcome.held %}
insert into outcomes select {{ month }}, id, churned from {{ derived | identifier }} where churned is not null;
{% endif %}
insert into known_leavers select {{ month }}, id from {{ derived | identifier }} where is_gone;
insert into outcome_months values (
    {{ month }},
    {{ outcome.source | literal }},
    {{ outcome.is_own_label | literal }},
    {{ outcome.subscribers }},
    {{ outcome.known }},
    {{ outcome.churned }},
    {{ outcome.held | literal }},
    [{{ outcome.notes | map("literal") | join(", ") }}],
    {{ outcome.fingerprint | literal }},
    {{ outcome.basis | literal }}
);
