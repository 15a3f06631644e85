-- One row for each target, or for each member of the control group, in the order of calling.
select
    subscriber_id,
    cast({{ month | literal }} as varchar) as month,
    row_number() over (order by position) as rank,
    round(churn_probability, 4) as churn_probability,
{% if campaign.ranked_by == "profit" %}
    round(value, 2) as value,
    round(expected_profit, 2) as expected_profit,
{% endif %}
    votes,
{% if campaign.voters > 1 %}
    is_consensus as consensus,
{% endif %}
    reason_1,
    reason_2,
    reason_3,
    rule,
    {{ campaign.model_version | literal }} as model_version
{% if campaign.has_offers %}
    , offer
{% endif %}
{% if campaign.ranked_by == "uplift" %}
    , round(expected_effect, 4) as expected_effect
    {{ ", round(expected_profit, 2) as expected_return" if campaign.expected_profit is not none }}
{% endif %}
{% for header, source, type in included %}
    , cast(included.{{ source }} as {{ type }}) as {{ header | identifier }}
{% endfor %}
from selections
{% if included %}
left join ({{ extract }}) as included on selections.subscriber_id = included.id
{% endif %}
where selections.month = {{ campaign.month | literal }} and is_control = {{ is_control | literal }}
    {{ "and is_withdrawn is null" if campaign.withdrawn }}
order by position
